// Writes the samples of the manual's page into the clone of this project that is about to be built. A class that names
// no package joins the checks in theirs.
def page = new File(manual, 'frameworks.md').getText('UTF-8')

def write = { String path, String text ->
    def file = new File(basedir, path)
    assert !file.exists(): "Two samples, or a sample and a check, are both $path"
    file.parentFile.mkdirs()
    file.setText(text, 'UTF-8')
}

(page =~ /(?ms)^```(\w+)\R(.*?)^```/).each { block, language, sample ->
    if (language == 'hocon') {
        write('src/main/resources/application.conf', sample)
    } else {
        assert language == 'java': "Nothing runs a sample in $language"
        def source = sample.startsWith('package ') ? sample : 'package consumer; ' + sample
        def folder = (source =~ /^package ([\w.]+);/)[0][1].replace('.', '/')
        def type = (source =~ /(?m)^(?:public )?class (\w+)/)[0][1]
        write("src/main/java/$folder/${type}.java", source)
    }
}
return true
