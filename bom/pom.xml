<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.tickloop</groupId>
  <artifactId>bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <description>The versions of Tickloop's published artifacts, and of nothing else.</description>

  <properties>
    <!-- The JUnit tags that the build leaves out. A project that imports this pom gets no property or profile. -->
    <excluded.tags>long</excluded.tags>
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
        <artifactId>event-net</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>event-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>netty-timer</artifactId>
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
    </dependencies>
  </dependencyManagement>

  <build>
    <!-- The plugins that also run on this pom. A project that imports it gets none of this. -->
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- Adds the tests tagged "long". In the root pom, this profile would switch the default one off. -->
      <id>long</id>
      <properties>
        <excluded.tags/>
      </properties>
    </profile>
  </profiles>
</project>
