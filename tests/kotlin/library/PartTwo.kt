@file:JvmName("Parts")
@file:JvmMultifileClass

package library

fun partTwo(suffix: String = "!") = "Two$suffix"

val sizeTwo get() = 3
