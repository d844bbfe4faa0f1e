package reflection.kept

import kotlinx.coroutines.yield

@Target(AnnotationTarget.PROPERTY)
annotation class Tag(val value: String)

@JvmInline
value class Meters(val value: Double)

typealias Directory = Map<String, Person>

data class Person(@Tag("public") val name: String, var age: Int = 36) {
    @Tag("private")
    private val secret = listOf(1)

    fun walk(distance: Meters = Meters(1.0)) = Meters(distance.value * age)

    suspend fun wake(times: Int): String {
        repeat(times) { yield() }
        return name.repeat(times)
    }

    fun friends(filter: (Person) -> Boolean, later: suspend () -> Unit): Directory = emptyMap()

    companion object {
        val oldest = 122
    }
}
