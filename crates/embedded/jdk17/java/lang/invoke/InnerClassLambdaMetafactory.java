package java.lang.invoke;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import jdk.internal.cortado.ProxyClass;

/** Serves a program that calls {@code LambdaMetafactory} itself. Its lambdas are proxies. */
final class InnerClassLambdaMetafactory extends AbstractValidatingLambdaMetafactory {
    public InnerClassLambdaMetafactory(MethodHandles.Lookup caller, MethodType factoryType, String name,
            MethodType erasedType, MethodHandle implementation, MethodType instantiatedType, boolean isSerializable,
            Class<?>[] markers, MethodType[] bridges) throws LambdaConversionException {
        super(caller, factoryType, name, erasedType, implementation, instantiatedType, isSerializable, markers, bridges);
    }

    @Override
    CallSite buildCallSite() {
        LinkedHashSet<Class<?>> distinct = new LinkedHashSet<>(List.of(interfaceClass));
        distinct.addAll(Arrays.asList(altInterfaces));
        Class<?>[] interfaces = distinct.toArray(new Class<?>[0]);
        ClassLoader loader = targetClass.getClassLoader();
        return new ConstantCallSite(new BoundMethodHandle(
                factoryType, captured -> Proxy.newProxyInstance(loader, interfaces, new Lambda(captured))));
    }

    private final class Lambda implements ProxyClass.TransparentHandler {
        private final Object[] captured;

        Lambda(Object[] captured) {
            this.captured = captured;
        }

        @Override
        public Object invoke(Object lambda, Method method, Object[] arguments) throws Throwable {
            if (isImplemented(method)) {
                return forward(arguments == null ? new Object[0] : arguments, method.getReturnType());
            }
            if (method.getDeclaringClass() != Object.class) {
                return ProxyClass.callDefault(lambda, method, arguments);
            }
            return switch (method.getName()) {
                case "equals" -> lambda == arguments[0];
                case "hashCode" -> System.identityHashCode(lambda);
                default -> lambda.getClass().getName() + '@' + Integer.toHexString(System.identityHashCode(lambda));
            };
        }

        private boolean isImplemented(Method method) {
            if (!method.getName().equals(interfaceMethodName)) {
                return false;
            }
            MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
            return type == interfaceMethodType || Arrays.asList(altMethods).contains(type);
        }

        private Object forward(Object[] arguments, Class<?> result) throws Throwable {
            Object[] passed = Combinators.splice(arguments, 0, 0, captured);
            for (int i = 0, at = captured.length; i < arguments.length; i++, at++) {
                Class<?> declared = dynamicMethodType.parameterType(i);
                Object cast = declared.isPrimitive() ? arguments[i] : declared.cast(arguments[i]);
                passed[at] = Conversions.convert(cast, declared, implMethodType.parameterType(at), true);
            }
            Object returned = BoundMethodHandle.call(implementation, passed);
            return Conversions.convert(returned, implMethodType.returnType(), result, true);
        }
    }
}
