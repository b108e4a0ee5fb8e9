# Fails if one of LIBRARIES calls a function whose result the C library lets depend on the CPU.
execute_process(COMMAND ${NM} --undefined-only ${LIBRARIES} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES " U memcpy")
    message(FATAL_ERROR "nm listed no calls")
endif()
string(REGEX MATCHALL " U (a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|fma)f?\n" found "${symbols}")
if(found)
    message(FATAL_ERROR "Use base/portable_math.hpp in place of:\n${found}")
endif()
