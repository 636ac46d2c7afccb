plugins {
    kotlin("jvm") version "2.3.0"
}

repositories { mavenCentral() }

dependencies {
    testImplementation(kotlin("test"))
}

tasks.test { useJUnitPlatform() }
