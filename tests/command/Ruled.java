package sample;

/** Classes for keep rules to choose from. `main` uses only `Used`, `Cast` and `Service`. */
public class Ruled {
    public @interface Marked {}

    public static class Base {
        public void inherited() {}

        private void hidden() {}
    }

    public static class Used extends Base {
        @Marked int marked;
        int unmarked;

        Used(int ignored) {}

        Used() {}

        String called() {
            return "called";
        }

        void uncalled(Parameter parameter) {}
    }

    public static class UsedAdapter {}

    public static class UsedAdapterAdapter {}

    public static class Unused {
        @Marked int marked;
    }

    public static class UnusedAdapter {}

    public static class Parameter {}

    public static class Cast {}

    public interface Service {
        String name();
    }

    static class Local implements Service {
        public String name() {
            return "local";
        }
    }

    public static String describe(Service service) {
        return service.name();
    }

    public static void main(String[] arguments) {
        boolean checked = false;
        assert checked = true;
        Object service = arguments.length > 0 ? arguments[0] : new Local();
        String name = service instanceof Cast ? "cast" : describe((Service) service);
        System.out.println(new Used(0).called() + " " + name + " " + checked);
    }
}
