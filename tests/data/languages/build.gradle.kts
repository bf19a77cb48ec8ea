plugins {
    id("com.android.library")
    alias(libs.plugins.hilt)
}

version = "1.0"

android { namespace = "com.shop.cart" }

dependencies {
    implementation(project(":core"))
}

repositories {
    maven("https://example.com/maven")
}

tasks.register<Copy>("copyDocs") {
    from("docs")
}
