<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>tickloop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>event-testkit</artifactId>
  <description>Virtual time, and conformance suites for backends and timer queues.</description>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-api</artifactId>
    </dependency>
    <dependency>
      <!-- The user brings JUnit. A version of ours could be chosen beside another version of their engine. -->
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- Tests read the allocation counter of jdk.management, which the module does not require. -->
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <!-- What the tests of Tickloop's own modules share, and is no promise to users. -->
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Those modules resolve this jar even under -Dmaven.test.skip. -->
              <skip>false</skip>
              <includes>
                <include>**/TimerQueueMemoryChecks*</include>
                <include>**/TimerQueueProperties*</include>
                <include>**/it/support/*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
