<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>tickloop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>timer-heap</artifactId>
  <description>A timer queue: an indexed min-heap.</description>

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
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-testkit</artifactId>
      <version>${project.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
