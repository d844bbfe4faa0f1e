import cortado.backports.SuppliedLocal;
import java.lang.annotation.Annotation;
import java.lang.reflect.*;
import java.math.*;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

/** Calls each backport and the method that it replaces with the same arguments, and prints what differs. */
public class CompareBackports {
    static final int CALLS = 3000;
    static final long[] EDGES = {0, 1, 2, 3, 7, 10, 16, 36, 63, 127, 255, 0x7fff, 0xffff, 0x10ffff, 1L << 31,
        1L << 32, 3037000500L, Long.MAX_VALUE};
    static final double[] FLOATS = {0, 1, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE,
        Double.MAX_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, 65504, 65520, 0x1p-25, 0x1.8p-24, 0x1.ffcp-15, 1.00048828125};
    static final String[] TEXTS = {"", " ", "\u2003a b\t", "a", "ab", "+", "-0", "+12", "1-", "4294967295", "4294967296",
        "18446744073709551615", "18446744073709551616", "000000000000000000001", "ffffffffffffffff", "3w5e11264sgsf",
        "3w5e11264sgsg", "1234567890123x", "\ud83d\ude00\u00a0"};

    static Random random;
    static List<Object> events;

    static long number() {
        long value = switch (random.nextInt(4)) {
            case 0 -> random.nextLong() >> random.nextInt(64);
            case 1 -> random.nextInt(4);
            default -> EDGES[random.nextInt(EDGES.length)] + random.nextInt(3) / 2;
        };
        return random.nextInt(4) == 0 ? -value : value;
    }

    static double real() {
        double value = random.nextBoolean()
                ? FLOATS[random.nextInt(FLOATS.length)]
                : Math.scalb(random.nextDouble(), random.nextInt(50) - 30);
        return random.nextBoolean() ? -value : value;
    }

    static Object element() {
        return random.nextInt(30) == 0 ? null : Integer.valueOf(random.nextInt(random.nextBoolean() ? 2 : 100));
    }

    static Object argument(Class<?> type, String method) throws Exception {
        if (!type.isPrimitive() && type != Object.class && random.nextInt(40) == 0) {
            return null;
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), random.nextInt(4));
            for (int i = 0; i < Array.getLength(array); i++) {
                if (!type.getComponentType().isPrimitive() || random.nextInt(4) == 0) {
                    Array.set(array, i, argument(type.getComponentType(), method));
                }
            }
            return array;
        }
        boolean present = random.nextBoolean();
        return switch (type.getSimpleName()) {
            case "boolean" -> present;
            case "byte" -> (byte) number();
            case "char" -> (char) number();
            case "short" -> (short) (present ? random.nextInt() : number());
            case "int" -> method.matches("repeat|equals|compareAndSet") ? random.nextInt(5) - 1 : (int) number();
            case "long" -> number();
            case "float" -> (float) real();
            case "double" -> real();
            case "Object" -> element();
            case "String", "CharSequence" -> TEXTS[random.nextInt(TEXTS.length)];
            case "Iterable" -> Arrays.asList((Object[]) Objects.requireNonNullElse(argument(String[].class, method), TEXTS));
            case "Collection" -> Arrays.asList(element(), element(), element());
            case "Map" -> Collections.singletonMap(element(), element());
            case "Entry" -> new AbstractMap.SimpleEntry<>(element(), element());
            case "BigInteger" -> BigInteger.valueOf(number()).shiftLeft(random.nextInt(2));
            case "BigDecimal" -> BigDecimal.valueOf(number(), random.nextInt(4));
            case "Duration" -> Duration.ofNanos(number());
            case "Optional" -> present ? Optional.of("a") : Optional.empty();
            case "OptionalInt" -> present ? OptionalInt.of(1) : OptionalInt.empty();
            case "OptionalLong" -> present ? OptionalLong.of(1) : OptionalLong.empty();
            case "OptionalDouble" -> present ? OptionalDouble.of(1) : OptionalDouble.empty();
            case "Supplier" -> (Supplier<?>) () -> events.add("get") && present ? Optional.of("b") : null;
            case "Predicate" -> (Predicate<?>) value -> present;
            case "Method" -> String.class.getMethod(present ? "charAt" : "repeat", int.class);
            case "Constructor" -> present ? String.class.getConstructor() : String.class.getConstructor(char[].class);
            case "AtomicReference" -> new AtomicReference<>(element());
            case "AtomicReferenceArray" -> new AtomicReferenceArray<>(new Object[] {element(), element()});
            case "ExecutorService" -> new ForkJoinPool(1);
            default -> Proxy.newProxyInstance(null, new Class<?>[] {type}, (proxy, called, values) -> {
                events.add(called.getName() + Arrays.toString(values));
                return called.getName().equals("toString") ? "proxy" : null;
            });
        };
    }

    /** What a caller can see of a value. */
    @SuppressWarnings("unchecked")
    static Object view(Object value) {
        return switch (value) {
            case BaseStream<?, ?> stream -> stream.iterator().hasNext();
            case Collection<?> all -> List.of(all instanceof Set ? new HashSet<>(all) : all, outcome(() -> all.add(null)));
            case Map<?, ?> map -> List.of(map, outcome(() -> map.put(null, null)));
            case Map.Entry<?, ?> entry -> List.of(entry, outcome(() -> entry.setValue(null)));
            case Predicate<?> predicate -> predicate.test(null);
            case ThreadLocal<?> local -> Arrays.asList(local.get(), local.get());
            case null, default -> value;
        };
    }

    static Object outcome(Callable<Object> call) {
        try {
            return Arrays.asList(call.call());
        } catch (Exception failure) {
            return (failure instanceof InvocationTargetException ? failure.getCause() : failure).getClass();
        }
    }

    /** The result, what was called back, and the arguments afterwards. */
    static List<Object> observe(Method method, Class<?>[] types, long seed) throws Exception {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        events = new ArrayList<>();
        Object[] values = new Object[types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = argument(types[i], method.getName());
        }
        Object result = outcome(() -> view(Modifier.isStatic(method.getModifiers())
                ? method.invoke(null, values)
                : method.invoke(values[0], Arrays.copyOfRange(values, 1, values.length))));
        return List.of(result, Arrays.deepToString(values).replaceAll("(/0x\\w+)?@\\w+", ""), events);
    }

    static Object annotation(AnnotatedElement element, String name) throws Exception {
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().equals(name)) {
                Method value = annotation.annotationType().getMethod("value");
                value.setAccessible(true);
                return value.invoke(annotation);
            }
        }
        return null;
    }

    static Method original(Class<?> owner, Method backport) throws NoSuchMethodException {
        Class<?>[] types = backport.getParameterTypes();
        try {
            return owner.getMethod(backport.getName(), types);
        } catch (NoSuchMethodException notStatic) {
            return owner.getMethod(backport.getName(), Arrays.copyOfRange(types, 1, types.length));
        }
    }

    static void compare(Method backport, String[] owners) throws Exception {
        backport.setAccessible(true);
        for (String owner : owners) {
            Method original = original(Class.forName(owner.replace('/', '.')), backport);
            if (original.getReturnType() != backport.getReturnType()) {
                System.out.println("differs: the result of " + original);
            }
            // An updater needs a field, and the other owners of `close` need their own kind of receiver.
            boolean isCallable = !owner.endsWith("Updater") && (owner == owners[0] || owner.endsWith("Math"));
            for (int seed = 0; isCallable && seed < CALLS; seed++) {
                List<Object> expected = observe(original, backport.getParameterTypes(), seed);
                List<Object> actual = observe(backport, backport.getParameterTypes(), seed);
                if (!expected.equals(actual)) {
                    System.out.println("differs: " + original + ": " + expected + ", not " + actual);
                    break;
                }
            }
            System.out.println("compared: " + original);
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (Path file : Files.newDirectoryStream(Path.of(arguments[0], "cortado/backports"))) {
            String name = file.getFileName().toString().replace(".class", "");
            Class<?> template = Class.forName(SuppliedLocal.class.getPackageName() + "." + name);
            for (Method backport : template.getDeclaredMethods()) {
                Object owners = Optional.ofNullable(annotation(backport, "Of")).orElse(annotation(template, "Of"));
                if (annotation(backport, "Below") != null && ((String[]) owners)[0].startsWith("java/")) {
                    compare(backport, (String[]) owners);
                }
            }
        }
    }
}
