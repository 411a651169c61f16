<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Inherited, not imported: Maven leaves an imported pom out of "-pl MODULE -am" and of a build in a subfolder. -->
  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>bom</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>bom</relativePath>
  </parent>

  <artifactId>tickloop-parent</artifactId>
  <packaging>pom</packaging>

  <name>Tickloop</name>
  <description>An event loop for the JVM in the manner of libevent and libev.</description>

  <modules>
    <module>bom</module>
    <module>event-api</module>
    <module>event-testkit</module>
    <module>event-net</module>
    <module>timer-heap</module>
    <module>timer-common</module>
    <module>timer-wheel</module>
    <module>backend-nio</module>
    <module>backend-posix</module>
    <module>backend-epoll</module>
    <module>backend-poll</module>
    <module>event-core</module>
    <module>netty-timer</module>
    <!-- The profiles add the modules that are not published. -->
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-31T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>

    <!-- A module that is not published sets the first, and so gets no sources jar and no Javadoc. -->
    <maven.install.skip>false</maven.install.skip>
    <maven.source.skip>${maven.install.skip}</maven.source.skip>
    <maven.javadoc.skip>${maven.install.skip}</maven.javadoc.skip>

    <!-- A module for a later Java sets this to process-classes, which compiles its descriptor again for 17.
         Java 17 must be able to read that: at boot on the module path, and in Maven's jar plugin. -->
    <descriptor-for-17.phase>none</descriptor-for-17.phase>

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
    <netty.version>4.2.21.Final</netty.version>
    <slf4j.version>2.0.20</slf4j.version>
  </properties>

  <dependencyManagement>
    <dependencies>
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
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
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
        <!-- It is not marked as thread-safe, but has made its search here before any module starts. So
             .mvn/jvm.config silences the warning that .mvn/maven.config would cause for each module. -->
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
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <!-- Otherwise an incremental build takes this descriptor for the one that is compiled below. -->
            <id>drop-descriptor-for-22</id>
            <phase>${descriptor-for-17.phase}</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.outputDirectory}</directory>
                  <includes>
                    <include>module-info.class</include>
                  </includes>
                </fileset>
              </filesets>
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
            <!-- A program's first string concatenation by invokedynamic takes longer to link than opening a base. -->
            <arg>-XDstringConcat=inline</arg>
            <!-- Each compiler lives for seconds, too short for the optimising JIT to pay, or to grow a heap from 8 MB. -->
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
            <arg>-J-Xms256m</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>descriptor-for-17</id>
            <phase>${descriptor-for-17.phase}</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>17</release>
              <includes>
                <include>module-info.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>${native.flags} --sun-misc-unsafe-memory-access=deny ${test.flags}</argLine>
          <!-- The property, and the profile "long" that clears it, are in bom/pom.xml. -->
          <excludedGroups>${excluded.tags}</excludedGroups>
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
      <!-- Everything, with the formatter check, Error Prone, NullAway, and the sources and Javadoc jars.
           Any other profile here takes its place. -->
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
            <configuration>
              <java>
                <includes>
                  <include>src/**/*.java</include>
                  <include>consumers/projects/*/src/**/*.java</include>
                </includes>
                <toggleOffOn/>
                <palantirJavaFormat>
                  <version>2.80.0</version>
                </palantirJavaFormat>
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
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-clean-plugin</artifactId>
            <executions>
              <execution>
                <!-- Otherwise the Javadoc plugin overlooks a changed comment, and keeps the pages of deleted types. -->
                <id>drop-old-javadoc</id>
                <phase>prepare-package</phase>
                <goals>
                  <goal>clean</goal>
                </goals>
                <configuration>
                  <excludeDefaultDirectories>true</excludeDefaultDirectories>
                  <filesets>
                    <fileset>
                      <directory>${project.build.directory}</directory>
                      <includes>
                        <include>maven-javadoc-plugin-stale-data.txt</include>
                        <include>reports/apidocs/**</include>
                      </includes>
                    </fileset>
                  </filesets>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <configuration>
              <doclint>all</doclint>
              <failOnWarnings>true</failOnWarnings>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
              <!-- The default names a year and an organisation. -->
              <bottom>Tickloop ${project.version}</bottom>
              <additionalOptions>
                <!-- The fonts would add 4 MB to each jar. -->
                <option>--no-fonts</option>
              </additionalOptions>
              <additionalJOptions>
                <option>-J-XX:TieredStopAtLevel=1</option>
                <option>-J-XX:+UseSerialGC</option>
              </additionalJOptions>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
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
                <!-- The first compiler saves the classes that it loaded, which spares each later one a quarter of its time.
                     The JVM would log that the flags below rule out a further saving. -->
                <arg>-J-XX:+AutoCreateSharedArchive</arg>
                <arg>-J-XX:SharedArchiveFile=${maven.multiModuleProjectDirectory}/.javac.jsa</arg>
                <arg>-J-Xlog:disable</arg>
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
      <!-- -Dquick: everything, without those checks and jars. -->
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
      <id>consumers</id>
      <modules>
        <module>consumers</module>
      </modules>
      <properties>
        <skipTests>true</skipTests>
      </properties>
      <build>
        <defaultGoal>verify</defaultGoal>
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
