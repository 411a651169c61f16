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

  <artifactId>shaded-jar</artifactId>
  <description>One shaded jar whose manifest enables the native backends.</description>

  <properties>
    <jdk>25</jdk>
    <java.arguments>-jar target/${project.build.finalName}.jar</java.arguments>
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
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-poll</artifactId>
      <version>${tickloop.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>consumer.Main</mainClass>
                  <manifestEntries>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                    <Add-Exports>java.base/sun.nio.ch</Add-Exports>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
