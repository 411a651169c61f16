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

  <artifactId>epoll-and-wheel</artifactId>
  <description>epoll, the wheel and event-net through the bom, with NIO excluded.</description>

  <properties>
    <jdk>25</jdk>
    <java.arguments>
      --enable-native-access=ALL-UNNAMED --add-exports java.base/sun.nio.ch=ALL-UNNAMED
      --class-path %classpath consumer.Main
    </java.arguments>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.tickloop</groupId>
        <artifactId>bom</artifactId>
        <version>${tickloop.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-core</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.tickloop</groupId>
          <artifactId>backend-nio</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-net</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-epoll</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
