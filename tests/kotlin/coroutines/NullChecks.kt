@file:JvmName("NullChecks")

package coroutines

fun ignores(required: String) = "no exception"

@Suppress("UNCHECKED_CAST")
fun main(arguments: Array<String>) {
    val absent = arrayOfNulls<String>(arguments.size + 1) as Array<String>
    val method = Class.forName("coroutines.NullChecks").getMethod("ignores", String::class.java)
    try {
        println(method.invoke(null, *absent))
    } catch (e: java.lang.reflect.InvocationTargetException) {
        println(e.cause)
    }
}
