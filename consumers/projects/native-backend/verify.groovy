evaluate(new File(basedir, '../parent/check-output.groovy'))
