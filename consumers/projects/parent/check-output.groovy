// The programs of a project must print their claims and nothing else. So a warning of the JVM's, or of a library's, fails.
def steps = new File(basedir, 'build.log').text.split(/\[INFO\] --- /)
def printed = steps.findAll { it.startsWith('exec') }
        .collectMany { it.split(/\[INFO\] BUILD /).first().readLines().tail() }
        .findAll { !it.isBlank() && !it.startsWith('[INFO]') }

assert !printed.isEmpty(): 'No program has run'
assert printed.findAll { !it.startsWith('ok: ') }.isEmpty()
