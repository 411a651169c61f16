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

  <artifactId>module-path</artifactId>
  <description>The module path with the native modules present: epoll on Java 25, NIO on Java 17.</description>

  <properties>
    <java.arguments>${native.flags} --module-path %classpath --module consumer/consumer.Main ${jdk} ${backend}</java.arguments>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-core</artifactId>
      <version>${tickloop.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-net</artifactId>
      <version>${tickloop.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-epoll</artifactId>
      <version>${tickloop.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-poll</artifactId>
      <version>${tickloop.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>java-17</id>
      <properties>
        <backend>nio</backend>
        <native.flags/>
      </properties>
    </profile>
    <profile>
      <id>java-25</id>
      <properties>
        <jdk>25</jdk>
        <backend>epoll</backend>
        <native.flags>--enable-native-access=io.tickloop.backend.posix --add-exports=java.base/sun.nio.ch=io.tickloop.backend.posix</native.flags>
      </properties>
    </profile>
  </profiles>
</project>
