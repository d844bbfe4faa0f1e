package bytecode;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Turns text into a method body. Statements end at a line break or at a semicolon followed by a space, and may
 * start with `label:`. Opcodes have their usual names, without the short and wide forms, which ASM chooses.
 *
 * <pre>
 * push 1 2L 3f 4d "text" null         constants, each in its shortest form
 * invokestatic Owner.name (I)V        likewise for fields; `this` as a class name is the class being written
 * tableswitch LOW DEFAULT LABEL...    lookupswitch DEFAULT KEY LABEL...
 * catch FROM TO HANDLER CLASS|any     before its labels
 * multianewarray 2 [[I                the dimensions first
 * line 7                              a line number
 * constant NAME                       ldc of a value given to {@link ClassBuilder#define}
 * invokedynamic NAME                  a call site with that value as its static arguments
 * site NAME                           the call site that a {@link ClassBuilder.Site} of that name describes
 * note, show, failIfEqual, mix, caught    the methods of {@link bytecode.runtime.Trace}
 * </pre>
 */
final class Assembler implements Opcodes {
    static final String TRACE = "bytecode/runtime/Trace";
    private static final Map<String, String> EFFECTS = Map.of("note", "(I)V", "show", "(Ljava/lang/Object;)V",
        "failIfEqual", "(II)V", "mix", "(J)V", "caught", "(Ljava/lang/Throwable;)V");
    private static final List<String> ARRAY_TYPES =
        List.of("boolean", "char", "float", "double", "byte", "short", "int", "long");

    private final MethodVisitor out;
    private final ClassBuilder owner;
    private final Map<String, Label> labels = new HashMap<>();

    Assembler(MethodVisitor out, ClassBuilder owner) {
        this.out = out;
        this.owner = owner;
    }

    void assemble(String text) {
        for (String statement : text.split("\n|; ")) {
            List<String> words = List.of(statement.trim().split(" +"));
            while (!words.isEmpty() && words.get(0).endsWith(":")) {
                out.visitLabel(label(words.get(0).replace(":", "")));
                words = words.subList(1, words.size());
            }
            if (!words.isEmpty() && !words.get(0).isEmpty()) statement(words.get(0), words.subList(1, words.size()));
        }
    }

    private void statement(String name, List<String> operands) {
        switch (name) {
            case "push" -> operands.forEach(this::push);
            case "constant" -> out.visitLdcInsn(owner.defined(operands.get(0)));
            case "invokedynamic" -> out.visitInvokeDynamicInsn(operands.get(0), "()Ljava/lang/String;",
                ClassBuilder.SITE_BOOTSTRAP, (Object[]) owner.defined(operands.get(0)));
            case "site" -> {
                ClassBuilder.Site site = (ClassBuilder.Site) owner.defined(operands.get(0));
                out.visitInvokeDynamicInsn(site.name(), site.descriptor(), site.bootstrap(), site.arguments());
            }
            case "catch" -> out.visitTryCatchBlock(label(operands.get(0)), label(operands.get(1)),
                label(operands.get(2)), operands.get(3).equals("any") ? null : operands.get(3));
            case "line" -> {
                Label here = new Label();
                out.visitLabel(here);
                out.visitLineNumber(number(operands, 0), here);
            }
            default -> {
                if (EFFECTS.containsKey(name)) out.visitMethodInsn(INVOKESTATIC, TRACE, name, EFFECTS.get(name), false);
                else instruction(opcode(name), operands);
            }
        }
    }

    private void instruction(int opcode, List<String> operands) {
        switch (opcode) {
            case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD, ISTORE, LSTORE, FSTORE, DSTORE, ASTORE, RET ->
                out.visitVarInsn(opcode, number(operands, 0));
            case IINC -> out.visitIincInsn(number(operands, 0), number(operands, 1));
            case NEWARRAY -> out.visitIntInsn(opcode, T_BOOLEAN + ARRAY_TYPES.indexOf(operands.get(0)));
            case NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> out.visitTypeInsn(opcode, className(operands.get(0)));
            case MULTIANEWARRAY -> out.visitMultiANewArrayInsn(operands.get(1), number(operands, 0));
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD, INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC,
                INVOKEINTERFACE -> member(opcode, operands.get(0).split("\\."), operands.get(1));
            case TABLESWITCH -> {
                Label[] targets = operands.stream().skip(2).map(this::label).toArray(Label[]::new);
                int low = number(operands, 0);
                out.visitTableSwitchInsn(low, low + targets.length - 1, label(operands.get(1)), targets);
            }
            case LOOKUPSWITCH -> {
                int[] keys = new int[operands.size() / 2];
                Label[] targets = new Label[keys.length];
                for (int i = 0; i < keys.length; i++) {
                    keys[i] = number(operands, 2 * i + 1);
                    targets[i] = label(operands.get(2 * i + 2));
                }
                out.visitLookupSwitchInsn(label(operands.get(0)), keys, targets);
            }
            default -> {
                if (operands.isEmpty()) out.visitInsn(opcode);
                else out.visitJumpInsn(opcode, label(operands.get(0)));
            }
        }
    }

    private void member(int opcode, String[] path, String descriptor) {
        if (opcode <= PUTFIELD) out.visitFieldInsn(opcode, className(path[0]), path[1], descriptor);
        else out.visitMethodInsn(opcode, className(path[0]), path[1], descriptor, opcode == INVOKEINTERFACE);
    }

    private void push(String literal) {
        if (literal.equals("null")) {
            out.visitInsn(ACONST_NULL);
            return;
        }
        String digits = literal.substring(0, literal.length() - 1);
        switch (literal.charAt(literal.length() - 1)) {
            case '"' -> out.visitLdcInsn(digits.substring(1));
            case 'L' -> out.visitLdcInsn(Long.parseLong(digits));
            case 'f' -> out.visitLdcInsn(Float.parseFloat(digits));
            case 'd' -> out.visitLdcInsn(Double.parseDouble(digits));
            default -> {
                int value = Integer.parseInt(literal);
                if (value >= -1 && value <= 5) out.visitInsn(ICONST_0 + value);
                else if (value == (short) value) out.visitIntInsn(value == (byte) value ? BIPUSH : SIPUSH, value);
                else out.visitLdcInsn(value);
            }
        }
    }

    private String className(String name) {
        return name.equals("this") ? owner.name() : name;
    }

    private Label label(String name) {
        return labels.computeIfAbsent(name, unused -> new Label());
    }

    private static int number(List<String> operands, int index) {
        return Integer.parseInt(operands.get(index));
    }

    private static int opcode(String name) {
        try {
            return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("unknown instruction: " + name, e);
        }
    }
}
