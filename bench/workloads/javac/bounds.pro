# The rules that cortado suggests for javac. The job uses no plug-in, processor or other JDK.
  -boundreflection class com.sun.tools.javac.file.JavacFileManager { java.util.ServiceLoader getServiceLoader(javax.tools.JavaFileManager$Location, java.lang.Class); }
  -boundreflection class com.sun.tools.javac.file.BaseFileManager { java.lang.ClassLoader getClassLoader(java.net.URL[]); }
  -boundreflection class com.sun.tools.javac.file.Locations$SystemModulesLocationHandler { void initSystemModules(); }
  -boundreflection class com.sun.tools.javac.main.Main { boolean twoClassLoadersInUse(java.lang.IllegalAccessError); }
  -boundreflection class com.sun.tools.javac.model.AnnotationProxyMaker { java.lang.annotation.Annotation generateAnnotation(); }
  -boundreflection class com.sun.tools.javac.processing.JavacProcessingEnvironment$NameProcessIterator { javax.annotation.processing.Processor getNextProcessor(java.lang.String); }
  -boundreflection class com.sun.tools.javac.model.AnnotationProxyMaker$ValueVisitor { java.lang.Object getValue(com.sun.tools.javac.code.Attribute); }
