package sample;

/** Merges two classes whose superclass the tests withhold from the compiler. */
public class Client {
    static class Animal { String sound() { return "?"; } }

    static class Cat extends Animal { @Override String sound() { return "meow"; } }

    static class Dog extends Animal { @Override String sound() { return "woof"; } }

    public static void main(String[] args) {
        int wasted = args.length * 0;
        Animal animal = args.length > wasted ? new Cat() : new Dog();
        System.out.println(animal.sound());
    }
}
