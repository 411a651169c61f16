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

  <artifactId>native-backend</artifactId>
  <description>A third party's backend on pselect(2), tested with JUnit 6.</description>

  <properties>
    <jdk>25</jdk>
    <maven.compiler.release>22</maven.compiler.release>
    <native.flags>--enable-native-access=ALL-UNNAMED --add-exports java.base/sun.nio.ch=ALL-UNNAMED</native.flags>
    <java.arguments>${native.flags} --class-path %classpath consumer.Main</java.arguments>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-posix</artifactId>
      <version>${tickloop.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-core</artifactId>
      <version>${tickloop.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-testkit</artifactId>
      <version>${tickloop.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>@junit.version@</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${native.flags}</argLine>
          <failIfNoTests>true</failIfNoTests>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
