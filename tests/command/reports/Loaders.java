/** All that the second site keeps, the first keeps too. */
public class Loaders {
    public static class Job implements Runnable {
        public void run() {
            System.out.println("a job");
        }
    }

    public static class Other {
        @Override
        public String toString() {
            return "another class";
        }
    }

    static Object any(String name) throws Exception {
        return Class.forName(name).getConstructor().newInstance();
    }

    static Runnable job(String name) throws Exception {
        return (Runnable) Class.forName(name).getConstructor().newInstance();
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(any(arguments[0]));
        job(arguments[1]).run();
    }
}
