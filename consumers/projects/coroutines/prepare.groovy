// Writes the manual's sample into the clone of this project that is about to be built.
def sample = (new File(manual, 'recipes.md').getText('UTF-8') =~ /(?ms)^```kotlin\R(.*?)^```/)[0][1]
new File(basedir, 'src/main/kotlin/Recipe.kt').setText(
        "package consumer\nimport io.tickloop.EventBase\nimport kotlinx.coroutines.*\n$sample", 'UTF-8')
return true
