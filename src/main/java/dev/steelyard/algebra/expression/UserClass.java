package dev.steelyard.algebra.expression;

import com.google.common.hash.Hashing;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.flow.JavaFunction;
import dev.steelyard.site.JavaType;
import dev.steelyard.site.UserMethod;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the methods behind one function. The class is loaded but not initialized, so none of its code runs. */
record UserClass(String subject, JavaFunction.Target target) {
    private static final String TYPES = "use String, a primitive or its box, BigDecimal, LocalDate, LocalTime,"
            + " LocalDateTime, Instant, OffsetDateTime, ZonedDateTime, UUID or byte[]";

    List<UserMethod> methods(String function) {
        return Misuse.at(target.className().span(), subject, () -> {
            try {
                Class<?> owner = load();
                return Misuse.at(target.method().span(), subject, () -> callable(owner)).stream()
                        .map(method -> new UserMethod(function, sqlName(function, method), method, target.threadSafe()))
                        .toList();
            } catch (UnsupportedClassVersionError e) {
                int release = Runtime.version().feature();
                throw new Misuse(
                        Code.BAD_VALUE,
                        "names a class that was compiled for a newer Java than this one, " + release,
                        "compile it with --release " + release);
            } catch (LinkageError | SecurityException e) {
                throw new Misuse(
                        Code.BAD_VALUE,
                        "names a class that cannot be loaded: "
                                + String.valueOf(e).lines().findFirst().orElse(""),
                        "list under classpath: the jars that it needs too, and of a class folder, its top");
            }
        });
    }

    private Class<?> load() {
        String name = target.className().value();
        Class<?> owner = find(name)
                .orElseThrow(
                        () -> new Misuse(
                                Code.UNKNOWN_FUNCTION,
                                "names the class " + name + ", which is not on the classpath",
                                target.classpath().entries().isEmpty()
                                        ? "add classpath: with its jar or its folder of classes"
                                        : "give its full name, with the package; for the jars in a folder, write folder/*.jar"));
        if (!Modifier.isPublic(owner.getModifiers()) || !owner.getModule().isExported(owner.getPackageName())) {
            throw new Misuse(Code.BAD_VALUE, "names the class " + name + ", which is not public", "make it public");
        }
        return owner;
    }

    /** A nested class may be written with a dot, as in source. */
    private Optional<Class<?>> find(String name) {
        try {
            return Optional.of(Class.forName(name, false, target.classpath().loader()));
        } catch (ClassNotFoundException e) {
            int dot = name.lastIndexOf('.');
            return dot < 0 ? Optional.empty() : find(name.substring(0, dot) + "$" + name.substring(dot + 1));
        }
    }

    private List<Method> callable(Class<?> owner) {
        String name = target.method().value();
        String full = owner.getSimpleName() + "." + name;
        List<Method> all = Stream.concat(Arrays.stream(owner.getMethods()), Arrays.stream(owner.getDeclaredMethods()))
                .distinct()
                .sorted(Comparator.comparing(Method::toString))
                .toList();
        List<Method> named =
                all.stream().filter(method -> method.getName().equals(name)).toList();
        if (named.isEmpty()) {
            List<String> names = all.stream()
                    .filter(UserClass::isPublicStatic)
                    .map(Method::getName)
                    .distinct()
                    .sorted()
                    .toList();
            throw new Misuse(
                    Code.UNKNOWN_FUNCTION,
                    "names the method " + full + ", which does not exist",
                    Hints.choose(name, names, "public static methods"));
        }
        List<Method> open = named.stream().filter(UserClass::isPublicStatic).toList();
        if (open.isEmpty()) {
            String lack = Modifier.isPublic(named.get(0).getModifiers()) ? "static" : "public";
            throw new Misuse(
                    Code.BAD_VALUE, "names the method " + full + ", which is not " + lack, "make it public static");
        }
        List<Method> typed =
                open.stream().filter(method -> strangeType(method).isEmpty()).toList();
        if (typed.isEmpty()) {
            throw new Misuse(
                    Code.UNKNOWN_TYPE,
                    "names the method " + full + ", whose type "
                            + strangeType(open.get(0)).orElseThrow() + " is not supported",
                    TYPES);
        }
        return typed;
    }

    /** Two flows of one run may give one name to different methods. */
    private String sqlName(String function, Method method) {
        String identity = method + " " + target.classpath().entries() + target.threadSafe();
        return "java_" + function + "_"
                + Hashing.sha256().hashUnencodedChars(identity).toString().substring(0, 8);
    }

    private static boolean isPublicStatic(Method method) {
        return Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers());
    }

    private static Optional<String> strangeType(Method method) {
        return Stream.concat(Arrays.stream(method.getParameterTypes()), Stream.of(method.getReturnType()))
                .filter(type -> JavaType.of(type).isEmpty())
                .map(Class::getTypeName)
                .findFirst();
    }
}
