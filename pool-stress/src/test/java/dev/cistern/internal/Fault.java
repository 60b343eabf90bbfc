package dev.cistern.internal;

import dev.cistern.internal.control.Management;
import dev.cistern.internal.lending.Desk;
import dev.cistern.internal.lending.Slots;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A mistake to put into the engine on purpose, and the race that must expose it. */
enum Fault {
  /** A compare-and-set that is a read and then a write. */
  TORN_COMPARE_AND_SET(
      "lending.SlotState", "compareAndSet", Race.TWO_BORROWERS, Stage.TWO_HOLDERS) {
    @Override
    void writeBody(GeneratorAdapter body, Type owner) {
      Label differs = body.newLabel();
      body.loadThis();
      body.getField(owner, "word", Type.LONG_TYPE);
      body.loadArg(0);
      body.ifCmp(Type.LONG_TYPE, GeneratorAdapter.NE, differs);
      body.loadThis();
      body.loadArg(1);
      body.putField(owner, "word", Type.LONG_TYPE);
      body.push(true);
      body.returnValue();
      body.mark(differs);
      Object[] locals = {owner.getInternalName(), Opcodes.LONG, Opcodes.LONG};
      body.visitFrame(Opcodes.F_NEW, locals.length, locals, 0, null);
      body.push(false);
    }
  },
  CAP_IGNORED(
      "control.Budget$Account", "room", Race.RETURN_AGAINST_ANOTHER_KEYS_WAIT, Stage.OVER_THE_CAP) {
    @Override
    void writeBody(GeneratorAdapter body, Type owner) {
      body.loadThis();
      body.invokeVirtual(owner, Method.getMethod("int roomInQuota()"));
      body.cast(Type.INT_TYPE, Type.LONG_TYPE);
    }
  },
  SIGNAL_READ_TOO_SOON(
      "lending.Loans", "announce", Race.UNLISTED_RETURN_AGAINST_WAIT, Stage.LOST_WAKE_UP) {
    @Override
    void writeBody(GeneratorAdapter body, Type owner) {
      body.loadThis();
      body.loadArgs();
      body.invokeStatic(
          Type.getType(Slots.class),
          new Method("announce", Type.VOID_TYPE, new Type[] {owner, body.getArgumentTypes()[0]}));
    }
  };

  /** The search stops at the first failure, which comes long before this. */
  private static final int MOST_INTERLEAVINGS = 3000;

  private final String className;
  private final String methodName;
  final Race race;
  final String symptom;

  Fault(String className, String methodName, Race race, String symptom) {
    this.className = className;
    this.methodName = methodName;
    this.race = race;
    this.symptom = symptom;
  }

  /** Writes the faulty method, up to its last return instruction. */
  abstract void writeBody(GeneratorAdapter body, Type owner);

  /** Plants the named fault and checks its race. It needs a JVM that has not loaded the engine. */
  public static void main(String[] arguments) throws IOException, IllegalAccessException {
    Fault fault = valueOf(arguments[0]);
    Class<?> neighbour = fault.className.startsWith("lending") ? Desk.class : Management.class;
    MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(fault.rewrite());
    ModelChecker.check(fault.race, false, MOST_INTERLEAVINGS);
  }

  private byte[] rewrite() throws IOException {
    ClassNode target = new ClassNode();
    new ClassReader(Fault.class.getPackageName() + "." + className)
        .accept(target, ClassReader.EXPAND_FRAMES);
    List<MethodNode> named =
        target.methods.stream().filter(method -> method.name.equals(methodName)).toList();
    if (named.size() != 1) {
      throw new IllegalStateException(className + " no longer has one method " + methodName);
    }
    MethodNode method = named.get(0);
    method.instructions.clear();
    method.localVariables = null;
    GeneratorAdapter body = new GeneratorAdapter(method, method.access, method.name, method.desc);
    writeBody(body, Type.getObjectType(target.name));
    body.returnValue();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    target.accept(writer);
    return writer.toByteArray();
  }
}
