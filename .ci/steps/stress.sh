#!/usr/bin/env bash
# The pool's concurrency tests, for longer than `mvn verify` has time for: the randomised tests on
# more seeds, the model checker on every race, and jcstress. A failure names its seed or race.
set -euo pipefail

mvn -B -pl pool-stress -am test -Dsurefire.failIfNoSpecifiedTests=false \
  -Dtest='SimulationTest,ChaosTest,AccidentsTest,ModelCheckTest' \
  -Dcistern.stress.seed=1000 -Dcistern.stress.seconds=8 -Dcistern.stress.interleavings=200

mvn -B -Pjcstress -pl pool-stress -am verify -DskipTests
