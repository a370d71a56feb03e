# Building on demand, for ./paylake and bench/run. The caller sets $root.

# The modules that the product is made of.
modules=(common formats flink ingest warehouse feed join-job lateness-reconcile
  runtime cluster analytics diagnostics sample-shop cli)

fail() {
  echo "$*" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail "paylake needs a JDK, 17 or newer, but there is no ${JAVA_HOME:+$JAVA_HOME/bin/}java." \
    "Install one, or set JAVA_HOME."

# is_stale FOLDER MODULE...: whether a module changed since FOLDER was built, or the project moved.
# Folders are compared too, so that a deleted file counts.
is_stale() {
  local folder=$1 sources=("$root/pom.xml") module
  shift
  [[ -f $folder/stamp && $(<"$folder/stamp") == "$root" ]] || return 0
  for module; do sources+=("$root/$module/pom.xml" "$root/$module/src/main"); done
  [[ -n $(find "${sources[@]}" -newer "$folder/stamp" -print 2>/dev/null | head -n 1) ]]
}

# One build at a time. The lock is a link that names its holder, so a killed build frees it.
lock() {
  local holder
  mkdir -p "$root/target"
  [[ -w $root/target ]] || fail "paylake must be built, but $root/target is not writable."
  until ln -s $$ "$root/target/build.lock" 2>/dev/null; do
    holder=$(readlink "$root/target/build.lock") || continue
    if kill -0 "$holder" 2>/dev/null; then
      sleep 1
    elif [[ $(readlink "$root/target/build.lock") == "$holder" ]]; then
      rm -f "$root/target/build.lock"
    fi
  done
  trap unlock EXIT
}

unlock() {
  rm -f "$root/target/build.lock"
  trap - EXIT
}

# maven FOLDER ARGUMENT...: runs Maven. FOLDER is stale until the caller renames started to stamp.
maven() {
  local folder=$1
  shift
  command -v mvn >/dev/null || fail "Building paylake needs Maven, but mvn is not on the PATH."
  mkdir -p "$folder"
  rm -f "$folder/stamp"
  echo "$root" >"$folder/started"
  (cd "$root" && mvn -B -q "$@") </dev/null >"$folder/build.log" 2>&1 || {
    head -n 30 "$folder/build.log" >&2
    fail "The build failed. Its output is in $folder/build.log."
  }
}

# maven_build FOLDER MODULE: compiles a module without its tests, and writes FOLDER/classpath.
# The project's jars are copied, so that a later build never rewrites one that a JVM has open.
maven_build() {
  local folder=$1 module=$2 classpath='' jar jars
  # Maven keeps the copy of a resource that has moved, and would register its services twice.
  rm -rf "$root"/*/target/classes/META-INF/services
  maven "$folder" -pl "$module" -am -Dmaven.test.skip -DincludeScope=runtime \
    -Dmdep.outputFile=target/runtime.classpath test-compile jar:jar dependency:build-classpath
  rm -f "$folder"/*.jar
  IFS=: read -r -a jars <<<"$(<"$root/$module/target/runtime.classpath")"
  for jar in "$root/$module"/target/paylake-*[0-9].jar "${jars[@]}"; do
    if [[ $jar == "$root"/*/target/* ]]; then
      cp "$jar" "$folder/"
      jar=$folder/${jar##*/}
    fi
    classpath+=${classpath:+:}$jar
  done
  echo "$classpath" >"$folder/classpath"
  mv "$folder/started" "$folder/stamp"
}
