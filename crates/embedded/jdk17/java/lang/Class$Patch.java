package java.lang;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.security.AllPermission;
import java.security.CodeSource;
import java.security.PermissionCollection;
import java.security.ProtectionDomain;
import java.util.Objects;
import jdk.internal.cortado.Annotations;
import jdk.internal.cortado.ImageClasses;
import jdk.internal.cortado.ImageLoader;
import jdk.internal.cortado.Intrinsics;
import jdk.internal.cortado.Members;
import jdk.internal.cortado.Modules;
import jdk.internal.cortado.JdkResources;
import jdk.internal.cortado.Support;
import jdk.internal.reflect.ConstantPool;
import jdk.internal.reflect.ReflectionFactory;

/** A class is static data that the compiler fills. These methods answer from it what HotSpot's natives would. */
public final class Class$Patch {
    public static final int INTERFACE = 1;
    public static final int ARRAY = 1 << 1;
    public static final int HOLDS_REFERENCES = 1 << 2;
    public static final int PRIMITIVE = 1 << 3;
    public static final int FINALIZABLE = 1 << 8;
    public static final int PROGRAM = 1 << 9;
    public static final int HIDDEN = 1 << 10;
    public static final int INSTANTIATED = 1 << 11;
    public static final int INITIALIZABLE = 1 << 12;
    public static final int RECORD = 1 << 13;

    // The runtime's `ClassHeader`.
    public int flags;
    public int instanceSize;
    public int referenceMap;
    public int typeId;
    public int lastSubtypeId;
    public int interfaceBit;
    public volatile int initState;
    public Class<?> superclass;
    public Class<?> componentType;
    public Class<?> arrayClass;

    // The compiler fills each of these only if reachable code reads it.
    public String name;
    public int modifiers;
    public Class<?>[] interfaces;
    public int initializer;
    public Class<?>[] initializeFirst;
    public String sourceFile;
    public String moduleName;
    public Class<?> declaringClass;
    public String simpleBinaryName;
    public Class<?> enclosingClass;
    public String enclosingMethodName;
    public String enclosingMethodDescriptor;
    public Class<?> nestHost;
    public Class<?>[] nestMembers;
    public Class<?>[] memberClasses;
    public Class<?>[] permittedSubclasses;
    public String genericSignature;
    public int enumValues;
    public byte[] members;
    public byte[] annotations;

    // Null except in the class of a proxy.
    public Module module;
    public ClassLoader classLoader;
    public Object classData;

    // Caches. An array class made at run time is a copy of `Object[]`, so those of arrays stay null.
    public volatile Members parsedMembers;
    public volatile Annotations parsedAnnotations;
    private String simpleName;
    private String packageName;
    private volatile Object[] enumConstants;

    static {
        int none = 0;
    }

    public static Class$Patch of(Class<?> c) {
        return (Class$Patch) (Object) c;
    }

    private Class<?> self() {
        return (Class<?>) (Object) this;
    }

    /** This, or for an array the type of its innermost elements. */
    private Class$Patch innermost() {
        Class$Patch element = this;
        while (element.isArray()) {
            element = of(element.componentType);
        }
        return element;
    }

    public String getName() {
        return name;
    }

    public int getModifiers() {
        return modifiers;
    }

    public boolean isInterface() {
        return (flags & INTERFACE) != 0;
    }

    public boolean isArray() {
        return (flags & ARRAY) != 0;
    }

    public boolean isPrimitive() {
        return (flags & PRIMITIVE) != 0;
    }

    public boolean isHidden() {
        return (flags & HIDDEN) != 0;
    }

    private boolean isRecord0() {
        return (flags & RECORD) != 0;
    }

    public boolean isInstance(Object object) {
        return object != null && Support.isSubtype(object.getClass(), self());
    }

    public boolean isAssignableFrom(Class<?> other) {
        return Support.isSubtype(Objects.requireNonNull(other), self());
    }

    public Class<?> getSuperclass() {
        return superclass;
    }

    private Class<?>[] getInterfaces(boolean copy) {
        if (isArray()) {
            return new Class<?>[] {Cloneable.class, java.io.Serializable.class};
        }
        return copy || interfaces == null ? copyOf(interfaces) : interfaces;
    }

    private static Class<?>[] copyOf(Class<?>[] classes) {
        return classes == null ? new Class<?>[0] : classes.clone();
    }

    static Class<?> getPrimitiveClass(String name) {
        for (Class<?> primitive : Intrinsics.image().primitives) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        return null;
    }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        // Whoever the caller is, the application's loader sees all that it could.
        return ImageClasses.forName(name, true, ImageLoader.application());
    }

    private static Class<?> forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        return ImageClasses.forName(name, initialize, loader);
    }

    ClassLoader getClassLoader0() {
        Class$Patch element = innermost();
        if ((element.flags & PROGRAM) != 0) {
            return ImageLoader.application();
        }
        return element.module != null ? element.classLoader : Modules.loaderOf(element.moduleName);
    }

    public Module getModule() {
        Class$Patch element = innermost();
        if ((element.flags & PROGRAM) != 0) {
            return ImageLoader.application().getUnnamedModule();
        }
        if (element.module != null) {
            return element.module;
        }
        return Modules.named(element.moduleName == null ? "java.base" : element.moduleName);
    }

    public String getPackageName() {
        Class$Patch element = innermost();
        if (element.isPrimitive()) {
            return "java.lang";
        }
        if (element.packageName == null) {
            element.packageName = element.name.substring(0, Math.max(element.name.lastIndexOf('.'), 0)).intern();
        }
        return element.packageName;
    }

    public String getSimpleName() {
        if (isArray()) {
            return componentType.getSimpleName().concat("[]");
        }
        if (simpleName == null) {
            simpleName = simpleBinaryName != null ? simpleBinaryName : name.substring(name.lastIndexOf('.') + 1);
        }
        return simpleName;
    }

    public String getCanonicalName() {
        if (isArray()) {
            String component = componentType.getCanonicalName();
            return component == null ? null : component.concat("[]");
        }
        if (isHidden() || hasEnclosingMethodInfo()) {
            return null;
        }
        if (declaringClass == null) {
            return name;
        }
        String outer = declaringClass.getCanonicalName();
        return outer == null ? null : outer + '.' + simpleBinaryName;
    }

    /** A hidden class's name has no suffix to set apart here. */
    public String descriptorString() {
        if (isPrimitive()) {
            return sun.invoke.util.Wrapper.forPrimitiveType(self()).basicTypeString();
        }
        String internalName = name.replace('.', '/');
        return isArray() ? internalName : 'L' + internalName + ';';
    }

    private String getSimpleBinaryName0() {
        return simpleBinaryName == null || simpleBinaryName.isEmpty() ? null : simpleBinaryName;
    }

    private boolean hasEnclosingMethodInfo() {
        return enclosingClass != null && declaringClass == null;
    }

    private Object[] getEnclosingMethod0() {
        if (!hasEnclosingMethodInfo()) {
            return null;
        }
        return new Object[] {enclosingClass, enclosingMethodName, enclosingMethodDescriptor};
    }

    public Class<?> getEnclosingClass() {
        return declaringClass != null ? declaringClass : enclosingClass;
    }

    private Class<?> getDeclaringClass0() {
        return declaringClass;
    }

    private Class<?>[] getDeclaredClasses0() {
        return copyOf(memberClasses);
    }

    private Class<?> getNestHost0() {
        return nestHost == null ? self() : nestHost;
    }

    private Class<?>[] getNestMembers0() {
        Class<?> host = getNestHost0();
        Class<?>[] guests = copyOf(of(host).nestMembers);
        Class<?>[] all = new Class<?>[guests.length + 1];
        all[0] = host;
        System.arraycopy(guests, 0, all, 1, guests.length);
        return all;
    }

    public Class<?>[] getPermittedSubclasses() {
        return isSealed() ? permittedSubclasses.clone() : null;
    }

    public boolean isSealed() {
        return permittedSubclasses != null;
    }

    private String getGenericSignature0() {
        return genericSignature;
    }

    Object[] getEnumConstantsShared() {
        Object[] constants = enumConstants;
        if (constants == null && self().isEnum()) {
            if (enumValues == 0) {
                throw ImageClasses.notCompiled("the constants of " + name, name, " { public static ** values(); }");
            }
            Support.initialize(self());
            enumConstants = constants = (Object[]) Intrinsics.callForObject(enumValues);
        }
        return constants;
    }

    private Field[] getDeclaredFields0(boolean publicOnly) {
        return Members.of(self()).fields(publicOnly);
    }

    private Method[] getDeclaredMethods0(boolean publicOnly) {
        return Members.of(self()).methods(publicOnly);
    }

    private Constructor<?>[] getDeclaredConstructors0(boolean publicOnly) {
        return Members.of(self()).constructors(publicOnly);
    }

    private RecordComponent[] getRecordComponents0() {
        return Members.of(self()).recordComponents();
    }

    private static ReflectionFactory getReflectionFactory() {
        return ReflectionFactory.getReflectionFactory();
    }

    private Method getMethod0(String name, Class<?>[] parameters) {
        Class<?>[] wanted = parameters == null ? new Class<?>[0] : parameters;
        PublicMethods.MethodList found = getMethodsRecursive(name, wanted, true);
        return found == null ? null : found.getMostSpecific();
    }

    private native PublicMethods.MethodList getMethodsRecursive(
            String name, Class<?>[] parameters, boolean includeStatic);

    private String methodToString(String method, Class<?>[] parameters) {
        StringBuilder text = new StringBuilder(name).append('.').append(method).append('(');
        for (int i = 0; parameters != null && i < parameters.length; i++) {
            text.append(i == 0 ? "" : ",").append(parameters[i] == null ? "null" : parameters[i].getName());
        }
        return text.append(')').toString();
    }

    public InputStream getResourceAsStream(String resource) {
        String path = resolveName(resource);
        boolean ofProgram = (innermost().flags & PROGRAM) != 0;
        return ofProgram ? getClassLoader0().getResourceAsStream(path) : JdkResources.open(path);
    }

    public URL getResource(String resource) {
        String path = resolveName(resource);
        return (innermost().flags & PROGRAM) != 0 ? getClassLoader0().getResource(path) : null;
    }

    private native String resolveName(String resource);

    public boolean desiredAssertionStatus() {
        return false;
    }

    public Object[] getSigners() {
        return null;
    }

    void setSigners(Object[] signers) {}

    ProtectionDomain protectionDomain() {
        return (innermost().flags & PROGRAM) != 0 ? Domains.PROGRAM : Domains.JDK;
    }

    private static final class Domains {
        static final ProtectionDomain PROGRAM = new ProtectionDomain(
                new CodeSource(executable(), (java.security.cert.Certificate[]) null), null, ImageLoader.application(), null);

        static final ProtectionDomain JDK = new ProtectionDomain(null, allPermissions());

        /** It stands where a jar would. Null if the system does not tell. */
        private static URL executable() {
            try {
                java.io.File link = new java.io.File("/proc/self/exe");
                return link.exists() ? sun.net.www.ParseUtil.fileToEncodedURL(link.getCanonicalFile()) : null;
            } catch (java.io.IOException e) {
                return null;
            }
        }

        private static PermissionCollection allPermissions() {
            AllPermission all = new AllPermission();
            PermissionCollection permissions = all.newPermissionCollection();
            permissions.add(all);
            return permissions;
        }
    }

    byte[] getRawAnnotations() {
        return Annotations.of(self()).attribute(Annotations.CLASS_SLOT, Annotations.DECLARED);
    }

    byte[] getRawTypeAnnotations() {
        return Annotations.of(self()).attribute(Annotations.CLASS_SLOT, Annotations.OF_TYPES);
    }

    ConstantPool getConstantPool() {
        return Annotations.of(self());
    }
}
