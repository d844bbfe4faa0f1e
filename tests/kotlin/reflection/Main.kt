// Asks kotlin-reflect about everything that metadata says. Under trusted rules `kept` keeps its names, and `renamed`
// does not, so nothing of the latter that is printed may hold the name of a class.
package reflection

import kotlin.properties.Delegates
import kotlin.reflect.*
import kotlin.reflect.full.*
import kotlin.reflect.jvm.*
import kotlinx.coroutines.*
import kotlinx.coroutines.flow.*
import reflection.kept.*
import reflection.renamed.*

/** No rule keeps these. References name them. */
class Unkept(val size: Int) {
    var label: String by Delegates.observable("none") { property, old, new -> println("${property.name}: $old, $new") }

    fun twice(other: Unkept?, extra: Int = 5) = size * 2 + (other?.size ?: extra)
}

fun topLevel(unkept: Unkept) = unkept.size + 1

class Old {
    fun answer() = 42
}

/** As compilers before 1.4 wrote `Old::answer`. */
class OldReference : kotlin.jvm.internal.FunctionReference(1) {
    override fun getOwner() = Old::class as KDeclarationContainer
    override val name get() = "answer"
    override fun getSignature() = "answer()I"
}

class Printing {
    operator fun getValue(owner: Any?, property: KProperty<*>) = "${property.name}: ${property.returnType}"
}

fun kept() {
    val type = Person::class
    println(type.memberProperties.map { it.toString() }.sorted())
    println(type.declaredMemberFunctions.map { it.toString() }.sorted())
    val constructor = type.primaryConstructor!!
    val person = constructor.callBy(mapOf(constructor.parameters[0] to "Ada"))
    println(type.memberProperties.sortedBy { it.name }.map { it.apply { isAccessible = true }.get(person) })
    println(type.memberProperties.mapNotNull { it.findAnnotation<Tag>()?.value }.sorted())
    println("${type.isData} ${type.companionObject} ${type.companionObjectInstance === Person}")
    println(type.companionObject!!.memberProperties.single().getter.call(Person))
    val walk = type.functions.single { it.name == "walk" }
    println("${walk.call(person, Meters(2.5))} ${walk.callBy(mapOf(walk.instanceParameter!! to person))}")
    println(runBlocking { type.functions.single { it.name == "wake" }.callSuspend(person, 2) })
    println(type.functions.single { it.name == "friends" }.returnType.arguments[1].type!!.jvmErasure.isData)
    println(typeOf<Map<String, List<Person?>>>())
}

fun number(value: Any?) = (value as? Shape)?.area ?: value

fun renamed() {
    for (subclass in Shape::class.sealedSubclasses) {
        val shape = subclass.objectInstance ?: subclass.primaryConstructor!!.callBy(emptyMap())
        println(subclass.memberProperties.sortedBy { it.name }.map { it.name to number(it.getter.call(shape)) })
        val scaled = subclass.functions.single { it.name == "scaled" }
        println("${scaled.parameters.map { it.name }} ${scaled.returnType.classifier == Shape::class}")
        println((scaled.call(shape, shape, 3) as Shape).area)
    }
    println(Shape::class.nestedClasses == Shape::class.sealedSubclasses.filter { it.java.isMemberClass })
    val box = Box(Shape.Square())
    println(Box::class.typeParameters.single().upperBounds.single().classifier == Shape::class)
    for (property in Box::class.memberProperties.sortedBy { it.name }) {
        property.isAccessible = true
        if (property is KMutableProperty<*>) property.setter.call(box, 8)
        println("${property.name} ${property.javaField != null} ${property.getDelegate(box) is Lazy<*>}")
    }
    println("${box.count} ${box.lazily}")
    println(Box.Lid::class.primaryConstructor!!.call(box).owner() === box)
}

fun references() {
    val unkept = (::Unkept).call(4)
    unkept.label = "first"
    Unkept::label.setter.call(unkept, "second")
    val twice = Unkept::twice
    println(twice.callBy(mapOf(twice.parameters[0] to unkept, twice.parameters[1] to null)))
    println("${(::topLevel).call(unkept)} ${(::topLevel).parameters.map { it.name }} ${unkept::size.getter.call()}")
    println(OldReference().call(Old()))
    val local by Printing()
    println(local)
}

fun main() = runBlocking {
    kept()
    renamed()
    references()
    val sizes = (1..4).map { async(Dispatchers.Default) { delay(1); Unkept::size.call(Unkept(it)) } }
    println(sizes.awaitAll().asFlow().map { it * it }.buffer().toList())
}
