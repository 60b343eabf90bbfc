#!/usr/bin/env bash
# On a real Chroma server, runs the contract suite, the tests of Chroma's own quirks and of stored
# formats, and LangChain4j's and Spring AI's own stores beside Cistern.
set -euo pipefail

.ci/with-chroma mvn -B -pl vectordb-adapters/chroma -am test \
  -Dtest='ChromaServer*' -Dsurefire.failIfNoSpecifiedTests=false '-Dcistern.it.url=chroma+{url}'
