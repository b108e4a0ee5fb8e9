# Writes OUTPUT, a header with a digest of FACTS and of the files that LIST names, relative to ROOT.
file(STRINGS ${LIST} names)
set(text "${FACTS}")
foreach(name IN LISTS names)
    file(SHA256 ${ROOT}/${name} digest)
    string(APPEND text " ${name} ${digest}")
endforeach()
string(SHA256 digest "${text}")
file(WRITE ${OUTPUT} "#define KILN_CODE_DIGEST \"${digest}\"\n")
