package dev.cistern.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Loads the engine and these tests anew, with calls to {@link Accidents} all over the engine. */
final class AccidentProneLoader extends ClassLoader {
  private static final Pattern ENGINE =
      Pattern.compile("dev\\.cistern\\.internal\\.(runtime|observe|lending|control)\\..*");

  /**
   * Methods in which an error would hit the test before the pool has anything to put right: as it
   * loads a class, adds a callback to a future, or looks up a bare object in order to return it.
   */
  private static final Set<String> SPARED = Set.of("<clinit>", "newIncompleteFuture", "find");

  AccidentProneLoader() {
    super(AccidentProneLoader.class.getClassLoader());
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("dev.cistern.internal.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
      byte[] bytes = file.readAllBytes();
      bytes = ENGINE.matcher(name).matches() ? instrument(bytes) : bytes;
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static byte[] instrument(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    for (MethodNode method : type.methods) {
      if (method.instructions.size() == 0 || SPARED.contains(method.name)) {
        continue;
      }
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        int opcode = instruction.getOpcode();
        if (opcode == Opcodes.NEW
            || opcode == Opcodes.ANEWARRAY
            || opcode == Opcodes.INVOKEDYNAMIC) {
          method.instructions.insert(instruction, callOf("allocation"));
        } else if (instruction instanceof MethodInsnNode call
            && call.owner.equals("java/lang/Thread")
            && call.name.equals("start")) {
          method.instructions.insertBefore(instruction, callOf("threadStart"));
        }
      }
      method.instructions.insert(callOf("call"));
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static MethodInsnNode callOf(String name) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, Type.getInternalName(Accidents.class), name, "()V");
  }
}
