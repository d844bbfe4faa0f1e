// reflective
import static check.Check.*;

import java.util.*;
import java.util.function.Function;

/** Constants are in sight, but others arrive by ways that cannot be followed. Each case has a type of its own. */
public class ReflectedDetours {
    interface A {} interface B {} interface C {} interface D {} interface E {} interface F {}
    public static class Seen implements A, B, C, D, E, F {}
    public static class InInnerArray implements A {}
    public static class Copied implements B {}
    public static class Replaced implements C {}
    public static class SetByReflection implements D {}
    public static class PassedByLibrary implements E {}
    public static class BuiltInLoop implements F {}

    static final String OWN = "ReflectedDetours$";
    static String name = OWN + "Seen";

    static class Maker implements Function<String, E> {
        public E apply(String name) {
            try {
                return (E) Class.forName(name).getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        String[][] grid = new String[1][1];
        grid[0][0] = OWN.concat("InInnerArray");
        show((A) Class.forName(grid[0][0]).getConstructor().newInstance() != null);

        String[] target = {OWN + "Seen"};
        System.arraycopy(new String[] {OWN.concat("Copied")}, 0, target, 0, 1);
        show((B) Class.forName(target[0]).getConstructor().newInstance() != null);

        List<String> list = new ArrayList<>();
        list.add(OWN + "Seen");
        list.replaceAll(old -> old.replace("Seen", "Replaced"));
        show((C) Class.forName(list.get(0)).getConstructor().newInstance() != null);

        ReflectedDetours.class.getDeclaredField("name").set(null, name.replace("Seen", "SetByReflection"));
        show((D) Class.forName(name).getConstructor().newInstance() != null);

        show(new Maker().apply(OWN + "Seen") != null);
        show(Optional.of(OWN).map(own -> own + "PassedByLibrary").map(new Maker()).isPresent());

        StringBuilder builder = new StringBuilder();
        for (String part : new String[] {"Reflected", "Detours$BuiltInLoop"}) {
            try {
                show((F) Class.forName(builder.append(part).toString()).getConstructor().newInstance() != null);
            } catch (ClassNotFoundException e) {
                show("not yet");
            }
        }
    }
}
