<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>tickloop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>backend-posix</artifactId>
  <description>The base of a native backend, and the libc calls of epoll and poll.</description>

  <properties>
    <maven.compiler.release>22</maven.compiler.release>
    <descriptor-for-17.phase>process-classes</descriptor-for-17.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The tests use jdk.management, which the module does not read. -->
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- Only the package spi is API. -->
          <sourceFileIncludes>
            <include>module-info.java</include>
            <include>**/spi/*.java</include>
          </sourceFileIncludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <!-- The cases that both native backends run. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- They resolve this jar even under -Dmaven.test.skip. -->
              <skip>false</skip>
              <includes>
                <include>io/tickloop/backend/cases/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
