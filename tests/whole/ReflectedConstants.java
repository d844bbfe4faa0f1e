// gone: UNUSED
// stays: FOUND
import static check.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Supplier;

/** Constant names and classes that reach reflection by a detour. They are followed with trusted rules too. */
public class ReflectedConstants {
    public static class Direct { public String toString() { return "FOUND directly"; } }
    public static class ByField { public String toString() { return "FOUND by a field"; } }
    public static class ByResult { public String toString() { return "FOUND by a result"; } }
    public static class ByBranch { public String toString() { return "FOUND by a branch"; } }
    public static class ByArray { public String toString() { return "FOUND by an array"; } }
    public static class ByList { public String toString() { return "FOUND by a list"; } }
    public static class ByMap { public String toString() { return "FOUND by a map"; } }
    public static class ByBuilder { public String toString() { return "FOUND by a builder"; } }
    public static class ByCapture { public String toString() { return "FOUND by a lambda"; } }
    public static class Unnamed { public String toString() { return "UNUSED class"; } }

    public static class Members {
        public static int counter = 3;
        public String text = "field";
        public Members() {}
        public Members(int a, int b) { show("UNUSED constructor"); }
        public String greet(String name) { return "FOUND " + name; }
        public String greet() { return "UNUSED overload"; }
        public String other() { return "UNUSED method"; }
        private String hidden() { return "FOUND hidden"; }
        static String handled() { return "FOUND by a handle"; }
    }

    static class Child extends Members {}

    enum Listed { A, B { public String toString() { return "b"; } } }
    enum Keyed { X, Y }
    enum Parsed { P, Q }

    interface Namer { String name(); }
    static class OnlyNamer implements Namer { public String name() { return PREFIX + "ByResult"; } }

    static String PREFIX = "ReflectedConstants$";
    static final Map<String, Class<?>> TABLE = new HashMap<>();
    private final String field;

    ReflectedConstants(String field) { this.field = field; }

    static void make(String name) throws Exception {
        show(Class.forName(name).getDeclaredConstructor().newInstance());
    }

    static Object call(Object receiver, String name) throws Exception {
        Method method = Members.class.getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(receiver);
    }

    static void classes() throws Exception {
        make("ReflectedConstants$Direct");
        make(new ReflectedConstants(PREFIX + "ByField").field);
        Namer namer = new OnlyNamer();
        make(opaque(namer.name()));
        make(opaque(1) == 1 ? PREFIX.concat("ByBranch") : null);
        for (String name : new String[] {"ByArray", "Direct"}) make(ReflectedConstants.class.getName() + '$' + name);
        List<String> names = new ArrayList<>();
        names.add(PREFIX + "ByList");
        for (String name : names) make(name);
        TABLE.put("key", ByMap.class);
        show(TABLE.get("key").getConstructor().newInstance());
        StringBuilder builder = new StringBuilder(PREFIX);
        builder.append("By");
        builder.append("Builder");
        make(builder.toString());
        String captured = opaque("ReflectedConstants$ByCapture");
        attempt(() -> make(captured));
        make("far.Away");
    }

    static void members() throws Throwable {
        Members members = Members.class.getConstructor().newInstance();
        show(Members.class.getMethod("greet", String.class).invoke(members, "you"));
        show(Child.class.getField("text").get(new Child()));
        Members.class.getField("counter").setInt(null, 4);
        show(Members.counter);
        show(call(members, "hidden"));
        MethodType type = MethodType.methodType(String.class);
        show((String) MethodHandles.lookup().findStatic(Members.class, "handled", type).invokeExact());
    }

    public static void main(String[] arguments) throws Throwable {
        classes();
        members();
        show(Arrays.toString(Listed.class.getEnumConstants()) + EnumSet.complementOf(EnumSet.of(Listed.B)));
        Supplier<Map<Keyed, Integer>> maps = () -> new EnumMap<>(Keyed.class);
        show(maps.get().get(Keyed.Y));
        show(Enum.valueOf(Parsed.class, opaque("Q")));
        show(far.Away.notes());
    }
}
