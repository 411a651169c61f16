<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>tickloop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>netty-timer</artifactId>
  <description>Netty's Timer on an event loop, in place of HashedWheelTimer.</description>

  <properties>
    <older-netty.version>4.1.138.Final</older-netty.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-api</artifactId>
    </dependency>
    <dependency>
      <!-- For the timer that opens its own base. -->
      <groupId>io.tickloop</groupId>
      <artifactId>event-core</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-common</artifactId>
      <version>${netty.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <expected.netty>${netty.version}</expected.netty>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <!-- The same classes and tests again, with the other Netty on the class path. -->
            <id>netty-4.1</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>netty-4.1</reportNameSuffix>
              <classpathDependencyExcludes>
                <exclude>io.netty:netty-common</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>io.netty</groupId>
                  <artifactId>netty-common</artifactId>
                  <version>${older-netty.version}</version>
                </dependency>
              </additionalClasspathDependencies>
              <systemPropertyVariables>
                <expected.netty>${older-netty.version}</expected.netty>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
