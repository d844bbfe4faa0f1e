@file:JvmName("Parts")
@file:JvmMultifileClass

package library

fun partOne(suffix: String = "!") = "One$suffix"

val sizeOne get() = 3
