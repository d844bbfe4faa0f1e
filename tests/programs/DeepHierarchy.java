/** Look-ups that pass many levels, which the compiler shortens by remembering where others ended. */
public class DeepHierarchy {
    interface Named {
        default String name() { return "default"; }
    }

    static class C0 implements Named {
        String step() { return "0"; }
        private String own() { return "private"; }
        static String shared() { return "static 0"; }
        String viaOwn() { return own(); }
    }

    static class C1 extends C0 {}
    static class C2 extends C1 {}
    static class C3 extends C2 {}
    static class C4 extends C3 {}
    static class C5 extends C4 {}
    static class C6 extends C5 {}
    static class C7 extends C6 {}
    static class C8 extends C7 {}
    static class C9 extends C8 { String step() { return super.step() + " 9"; } }
    static class C10 extends C9 { static String shared() { return "static 10"; } }
    static class C11 extends C10 { String own() { return "11"; } }
    static class C12 extends C11 {}
    static class C13 extends C12 {}
    static class C14 extends C13 {}
    static class C15 extends C14 {}
    static class C16 extends C15 {}
    static class C17 extends C16 {}
    static class C18 extends C17 {}
    static class C19 extends C18 {}
    static class C20 extends C19 {}
    static class C21 extends C20 {}
    static class C22 extends C21 { public String name() { return super.name() + " 22"; } }
    static class C23 extends C22 { String step() { return super.step() + " 23"; } }
    static class C24 extends C23 {}
    static class C25 extends C24 {}
    static class C26 extends C25 {}
    static class C27 extends C26 { String own() { return super.own() + " 27"; } }
    static class C28 extends C27 {}

    public static void main(String[] args) {
        for (C0 it : new C0[] {new C28(), new C8(), new C10(), new C11(), new C21(), new C22(), new C23(), new C26()}) {
            System.out.println(it.step() + ", " + it.name() + ", " + it.viaOwn() + (it instanceof C11 ? ", " + ((C11) it).own() : ""));
        }
        System.out.println(C9.shared() + ", " + C21.shared() + ", " + C28.shared());
    }
}
