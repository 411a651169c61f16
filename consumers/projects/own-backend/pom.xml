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

  <artifactId>own-backend</artifactId>
  <description>A third party's backend, compiled against event-api alone, and tested with JUnit 5.</description>

  <properties>
    <junit.version>5.10.2</junit.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-api</artifactId>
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
    <!-- After the testkit, so that Maven would prefer any JUnit that came with that. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <failIfNoTests>true</failIfNoTests>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
