<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>consumer</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent</relativePath>
  </parent>

  <artifactId>heap-only</artifactId>
  <description>timer-heap alone, as a data structure.</description>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>timer-heap</artifactId>
      <version>${tickloop.version}</version>
    </dependency>
  </dependencies>
</project>
