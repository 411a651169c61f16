<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>tickloop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>examples</artifactId>
  <description>The demo, and short programs to run by name. Not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-epoll</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-poll</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- mvn -q -Pdemo [-Dexample=NAME] [-Dport=N] [-Dtickloop.backend=NAME] -->
      <id>demo</id>
      <properties>
        <example>demo</example>
        <port>0</port>
        <tickloop.backend/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>java</executable>
                  <arguments>
                    <argument>--enable-native-access=ALL-UNNAMED</argument>
                    <argument>--add-exports=java.base/sun.nio.ch=ALL-UNNAMED</argument>
                    <argument>-Dtickloop.backend=${tickloop.backend}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.tickloop.examples.Main</argument>
                    <argument>${example}</argument>
                    <argument>${port}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
