package dev.cistern.vector.chroma;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks tests that run only when {@code -Dcistern.it.url} names a Chroma server. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
    named = "cistern.it.url",
    matches = "chroma\\+.*",
    disabledReason = "needs a Chroma server: see .ci/steps/chroma.sh")
@interface OnRealChroma {}
