<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.tickloop</groupId>
  <artifactId>tickloop-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Tickloop</name>
  <description>An event loop for the JVM in the manner of libevent and libev.</description>

  <modules>
    <module>event-api</module>
    <module>event-testkit</module>
    <module>timer-heap</module>
    <module>timer-common</module>
    <module>timer-wheel</module>
    <module>backend-nio</module>
    <module>backend-posix</module>
    <module>backend-epoll</module>
    <module>backend-poll</module>
    <module>event-core</module>
    <!-- The profiles add the modules that are not published. -->
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>

    <!-- What the native backends need on the class path. -->
    <native.flags>--enable-native-access=ALL-UNNAMED --add-exports java.base/sun.nio.ch=ALL-UNNAMED</native.flags>
    <!-- Flags that a module adds to its test JVM. -->
    <test.flags/>
    <errorprone.flags>-XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/target/generated-.*</errorprone.flags>
    <nullaway.flags>-Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.tickloop -XepOpt:NullAway:JSpecifyMode=true</nullaway.flags>

    <jctools.version>4.0.7</jctools.version>
    <jqwik.version>1.9.3</jqwik.version>
    <junit.version>6.1.3</junit.version>
    <mockito.version>5.24.0</mockito.version>
    <slf4j.version>2.0.20</slf4j.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>event-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>event-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>event-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>timer-heap</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>timer-common</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>timer-wheel</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>backend-nio</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>backend-posix</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>backend-epoll</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>backend-poll</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jctools</groupId>
        <artifactId>jctools-core</artifactId>
        <version>${jctools.version}</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>${slf4j.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-core</artifactId>
        <version>${mockito.version}</version>
      </dependency>
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik</artifactId>
        <version>${jqwik.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <!-- Maven prints the id when no JDK matches, and the plugin has no message of its own to set. -->
            <id>Tickloop is built with JDK 25 - install one, such as Temurin 25, or set JAVA25_HOME to it</id>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,26)</version>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <fork>true</fork>
          <showWarnings>true</showWarnings>
          <compilerArgs>
            <!-- "exports" asks for a transitive JSpecify, which every user would then need in order to compile.
                 "path" objects to a module that has only tests. -->
            <arg>-Xlint:all,-processing,-exports,-path</arg>
            <arg>-Werror</arg>
            <!-- Each compiler lives for seconds, too short for the optimising JIT to pay. -->
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
          </compilerArgs>
        </configuration>
      </plugin>

      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>${native.flags} --sun-misc-unsafe-memory-access=deny ${test.flags}</argLine>
          <forkedProcessTimeoutInSeconds>900</forkedProcessTimeoutInSeconds>
          <properties>
            <configurationParameters>
              junit.jupiter.execution.timeout.default = 60s
              junit.jupiter.execution.timeout.thread.mode.default = SEPARATE_THREAD
              jqwik.database =
              jqwik.reporting.onlyFailures = true
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Everything, with the formatter check, Error Prone and NullAway. Any other profile here takes its place. -->
      <id>full</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>it-tests</module>
        <module>examples</module>
        <module>stress-tests</module>
        <module>benchmarks</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.5.0</version>
            <configuration>
              <java>
                <includes>
                  <include>src/**/*.java</include>
                </includes>
                <palantirJavaFormat/>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.50.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} ${nullaway.flags}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne ${errorprone.flags} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <!-- -Dquick: everything, without those checks. -->
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <modules>
        <module>it-tests</module>
        <module>examples</module>
        <module>stress-tests</module>
        <module>benchmarks</module>
      </modules>
    </profile>

    <!-- Commands that need no goal, such as mvn -q -Pdemo. Each module's own pom has the rest of its profile. -->
    <profile>
      <id>demo</id>
      <modules>
        <module>examples</module>
      </modules>
      <build>
        <defaultGoal>process-classes</defaultGoal>
      </build>
    </profile>
    <profile>
      <id>races</id>
      <modules>
        <module>stress-tests</module>
      </modules>
      <properties>
        <skipTests>true</skipTests>
      </properties>
      <build>
        <defaultGoal>package</defaultGoal>
      </build>
    </profile>
    <profile>
      <id>soak</id>
      <modules>
        <module>stress-tests</module>
      </modules>
      <properties>
        <skipTests>true</skipTests>
      </properties>
      <build>
        <defaultGoal>package</defaultGoal>
      </build>
    </profile>
    <profile>
      <id>bench</id>
      <modules>
        <module>benchmarks</module>
      </modules>
      <properties>
        <skipTests>true</skipTests>
      </properties>
      <build>
        <defaultGoal>package</defaultGoal>
      </build>
    </profile>
  </profiles>
</project>
