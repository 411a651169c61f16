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

  <artifactId>jlink-image</artifactId>
  <description>A jlink image with epoll and signals, and without jdk.jfr.</description>

  <properties>
    <jdk>25</jdk>
    <native.flags>--enable-native-access=io.tickloop.backend.posix --add-exports=java.base/sun.nio.ch=io.tickloop.backend.posix</native.flags>
    <!-- jlink takes a provider only when it is named. -->
    <providers>io.tickloop.core,io.tickloop.backend.epoll,io.tickloop.backend.nio,io.tickloop.timer.heap,io.tickloop.timer.common</providers>
    <java.arguments>--module consumer/consumer.Main</java.arguments>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-core</artifactId>
      <version>${tickloop.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-epoll</artifactId>
      <version>${tickloop.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>link</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>jlink</executable>
              <arguments>
                <argument>--module-path</argument>
                <classpath/>
                <argument>--add-modules=consumer,${providers}</argument>
                <argument>--add-options=${native.flags}</argument>
                <argument>--output=${project.build.directory}/image</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>run</id>
            <configuration>
              <executable>${project.build.directory}/image/bin/java</executable>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
