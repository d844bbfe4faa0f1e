class View {
    void show() {
        System.out.println(getClass().getName());
    }
}

class Button extends View {}

class Label extends View {}

interface Listener {
    static Listener make() {
        return () -> System.out.println("heard");
    }

    void hear();
}
