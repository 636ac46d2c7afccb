plugins {
    kotlin("jvm") version "2.3.0"
}

repositories { mavenCentral() }

dependencies {
    testImplementation(kotlin("test"))
}

kotlin { compilerOptions { allWarningsAsErrors = true } }

tasks.test { useJUnitPlatform() }
