package dev.cistern.vector;

/** A library whose way of storing records is known, so that its collections can be shared. */
public enum Framework {
  /** LangChain for Python. */
  LANGCHAIN("LangChain"),
  /** LlamaIndex for Python. */
  LLAMAINDEX("LlamaIndex"),
  LANGCHAIN4J("LangChain4j"),
  SPRING_AI("Spring AI"),
  /**
   * No framework: every stored field is metadata, and reserved fields and namespaces are allowed.
   */
  NONE("no framework");

  private final String label;

  Framework(String label) {
    this.label = label;
  }

  /** Returns the name as its makers spell it. */
  public String label() {
    return label;
  }
}
