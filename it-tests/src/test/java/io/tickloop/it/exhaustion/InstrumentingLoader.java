package io.tickloop.it.exhaustion;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Loads Tickloop and JCTools afresh, with a call of {@link Allocations#at} before each instruction of the core, the
 * timer queues and the MPSC queue that allocates, or that calls a method of the JDK which does.
 */
final class InstrumentingLoader extends ClassLoader {
    private static final Pattern RELOADED = Pattern.compile("(io\\.tickloop|org\\.jctools)\\..*");
    private static final Pattern INSTRUMENTED =
            Pattern.compile("(io\\.tickloop\\.(timer|core)|org\\.jctools\\.queues)\\.(?!.*(Invariants|provider\\.)).*");
    private static final Pattern ALLOCATING_CALL = Pattern.compile(".*\\.(clone|copyOf|iterator|stream)"
            + "|java/util/(?!concurrent/atomic|ArrayDeque).*\\.(add|addAll|put|putIfAbsent|ensureCapacity)"
            + "|java/time/.*\\.(instant|of.*|plus|minus)");

    private static final Set<Opcode> ARRAY_OPCODES = Set.of(Opcode.NEWARRAY, Opcode.ANEWARRAY, Opcode.MULTIANEWARRAY);

    /** Every place that has been instrumented so far. */
    final Set<String> places = new TreeSet<>();

    InstrumentingLoader() {
        super(InstrumentingLoader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!RELOADED.matcher(name).matches() || name.equals(Allocations.class.getName())) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes =
                    INSTRUMENTED.matcher(name).matches() ? instrument(name, file.readAllBytes()) : file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] instrument(String className, byte[] bytes) {
        ClassFile files =
                ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.defaultResolver()
                        .orElse(ClassHierarchyResolver.ofResourceParsing(getParent()))));
        return files.transformClass(files.parse(bytes), (type, member) -> {
            if (member instanceof MethodModel method && !method.methodName().equalsString("<clinit>")) {
                String name = className + "." + method.methodName().stringValue();
                type.transformMethod(method, MethodTransform.transformingCode(instrumenting(name)));
            } else {
                type.with(member);
            }
        });
    }

    private CodeTransform instrumenting(String method) {
        int[] line = {0};
        return (code, element) -> {
            if (element instanceof LineNumber number) {
                line[0] = number.line();
            }
            String what = allocation(element);
            if (what != null) {
                String place = method + ":" + line[0] + " " + what;
                places.add(place);
                code.loadConstant(place)
                        .invokestatic(
                                ClassDesc.of(Allocations.class.getName()),
                                "at",
                                MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String));
            }
            code.with(element);
        };
    }

    /** Says what the instruction allocates, or returns null. */
    private static String allocation(CodeElement element) {
        if (element instanceof NewObjectInstruction instruction) {
            return instruction.className().asSymbol().displayName();
        }
        if (element instanceof InvokeDynamicInstruction call) {
            boolean captures = call.typeSymbol().parameterCount() > 0;
            return captures ? call.typeSymbol().returnType().displayName() : null;
        }
        if (element instanceof InvokeInstruction call) {
            String method = call.owner().asInternalName() + "." + call.name();
            return ALLOCATING_CALL.matcher(method).matches() ? call.name().stringValue() : null;
        }
        return element instanceof Instruction other && ARRAY_OPCODES.contains(other.opcode()) ? "array" : null;
    }
}
