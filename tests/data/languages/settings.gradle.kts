pluginManagement {
    repositories { google() }
}
rootProject.name = "shop"
include(":app", ":feature:cart")
