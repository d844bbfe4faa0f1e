package reflection.renamed

sealed class Shape {
    abstract val area: Int

    open fun scaled(like: Shape, by: Int): Shape = Square(like.area * by)

    class Square(val side: Int = 2) : Shape() {
        override val area get() = side * side
    }
}

class Circle(val inner: Square = Square(), val next: Circle? = null) : Shape() {
    override val area get() = inner.area * 3
}

object Dot : Shape() {
    override val area = 0
}

class Box<T : Shape>(val content: T) {
    var count = 1
    val lazily by lazy { content.area }

    inner class Lid {
        fun owner() = this@Box
    }
}
