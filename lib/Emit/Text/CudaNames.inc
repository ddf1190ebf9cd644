// Names that a .cu cannot use freely. nvcc includes much of the C library in
// every file; of its names, these are the ones that a program might choose.

/// What generated code spells without a namespace.
static constexpr llvm::StringLiteral Vocabulary = R"(
threadIdx blockIdx blockDim gridDim warpSize atomicAdd atomicSub atomicExch
atomicMin atomicMax atomicAnd atomicOr atomicXor atomicCAS atomicInc atomicDec
__device__ __host__ __global__ __shared__ __constant__ __syncthreads
)";

/// With a digit from 1 to 4, these are types.
static constexpr llvm::StringLiteral VectorElements = R"(
char uchar short ushort int uint long ulong longlong ulonglong float double
)";

/// Macros of device.cuh.
static constexpr llvm::StringLiteral DeviceMacros = R"(
NULL true false INFINITY NAN HUGE_VAL HUGE_VALF FP_NAN FP_INFINITE FP_ZERO
FP_SUBNORMAL FP_NORMAL M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4
M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2 CHAR_BIT SIZE_MAX CHAR_MIN CHAR_MAX
SCHAR_MIN SCHAR_MAX SHRT_MIN SHRT_MAX INT_MIN INT_MAX LONG_MIN LONG_MAX
LLONG_MIN LLONG_MAX INT8_MIN INT8_MAX INT16_MIN INT16_MAX INT32_MIN INT32_MAX
INT64_MIN INT64_MAX INTPTR_MIN INTPTR_MAX PTRDIFF_MIN PTRDIFF_MAX FLT_MIN
FLT_MAX DBL_MIN DBL_MAX UCHAR_MAX USHRT_MAX UINT_MAX ULONG_MAX ULLONG_MAX
UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX UINTPTR_MAX FLT_EPSILON FLT_DIG
FLT_MANT_DIG DBL_EPSILON DBL_DIG DBL_MANT_DIG
)";

/// Further macros under nvcc.
static constexpr llvm::StringLiteral ToolkitMacros = R"(
AIO_PRIO_DELTA_MAX BIG_ENDIAN BOOL_MAX BUFSIZ BYTE_ORDER CHARCLASS_NAME_MAX
CLOCKS_PER_SEC COLL_WEIGHTS_MAX DBL_DECIMAL_DIG DBL_HAS_SUBNORM DBL_MAX_10_EXP
DBL_MAX_EXP DBL_MIN_10_EXP DBL_MIN_EXP DBL_NORM_MAX DBL_SNAN DBL_TRUE_MIN
DECIMAL_DIG DELAYTIMER_MAX EOF EXIT_FAILURE EXIT_SUCCESS EXPR_NEST_MAX FD_CLR
FD_ISSET FD_SET FD_SETSIZE FD_ZERO FILENAME_MAX FLT_DECIMAL_DIG FLT_EVAL_METHOD
FLT_HAS_SUBNORM FLT_MAX_10_EXP FLT_MAX_EXP FLT_MIN_10_EXP FLT_MIN_EXP
FLT_NORM_MAX FLT_RADIX FLT_ROUNDS FLT_SNAN FLT_TRUE_MIN FOPEN_MAX FP_ILOGB0
FP_ILOGBNAN FP_LLOGB0 FP_LLOGBNAN HOST_NAME_MAX HUGE_VALL INT16_C INT32_C
INT64_C INT8_C INTMAX_C INTMAX_MAX INTMAX_MIN IOV_MAX LINE_MAX LITTLE_ENDIAN
LOGIN_NAME_MAX LONG_BIT LONG_LONG_MAX LONG_LONG_MIN L_ctermid L_cuserid L_tmpnam
MATH_ERREXCEPT MATH_ERRNO MAXFLOAT MAX_CANON MAX_INPUT MB_CUR_MAX MB_LEN_MAX
MQ_PRIO_MAX NAME_MAX NFDBITS NGROUPS_MAX NZERO PATH_MAX PDP_ENDIAN PIPE_BUF
P_tmpdir RAND_MAX RE_DUP_MAX RTSIG_MAX SEEK_CUR SEEK_DATA SEEK_END SEEK_HOLE
SEEK_SET SEM_VALUE_MAX SIG_ATOMIC_MAX SIG_ATOMIC_MIN SSIZE_MAX TIMER_ABSTIME
TIME_UTC TMP_MAX TTY_NAME_MAX UINT16_C UINT32_C UINT64_C UINT8_C UINTMAX_C
UINTMAX_MAX ULONG_LONG_MAX WCHAR_MAX WCHAR_MIN WCONTINUED WEXITED WEXITSTATUS
WIFCONTINUED WIFEXITED WIFSIGNALED WIFSTOPPED WINT_MAX WINT_MIN WNOHANG WNOWAIT
WORD_BIT WSTOPPED WSTOPSIG WTERMSIG WUNTRACED XATTR_LIST_MAX XATTR_NAME_MAX
XATTR_SIZE_MAX assert assert_perror be16toh be32toh be64toh htobe16 htobe32
htobe64 htole16 htole32 htole64 le16toh le32toh le64toh linux math_errhandling
offsetof static_assert strdupa strndupa unix
)";

/// Declarations under nvcc, mathematics aside.
static constexpr llvm::StringLiteral ToolkitGlobals = R"(
FILE MAJOR_VERSION MINOR_VERSION PATCH_LEVEL abort abs acc aligned_alloc all
alloca any arc4random arc4random_buf arc4random_uniform asctime asprintf
at_quick_exit atexit atof atoi atol atoll ballot basename bcmp bcopy brkpt
bsearch bzero cabs calloc canonicalize canonicalize_file_name carg cexp cimag
clearenv clearerr clock clock64 clock_adjtime clock_getcpuclockid clock_getres
clock_gettime clock_nanosleep clock_settime clock_t clockid_t clog conj cospi
cpow creal csqrt ctermid ctime cuserid daddl daylight ddivl dfmal difftime dim3
div div_t dmull double_t dprintf drand48 drand48_data drem dsqrtl dsubl dysize
ecvt erand48 erfcinv erfcx erfinv exit explicit_bzero fadd faddl fclose
fcloseall fcvt fd_mask fd_set fdiv fdivide fdividef fdivl fdopen feof ferror
fflush ffma ffmal ffs ffsl ffsll fgetc fgetpos fgets fileno finite float_t
flockfile fmemopen fmul fmull fopen fopencookie fpclassify fprintf fputc fputs
fread free freopen fscanf fseek fseeko fsetpos fsid_t fsqrt fsqrtl fsub fsubl
ftell ftello ftrylockfile funlockfile fwrite gamma gcvt getc getchar getdate
getdate_err getdelim getenv getline getloadavg getpt getsubopt getw gid_t gmtime
grantpt id_t index initstate isalnum isalpha isascii isblank iscntrl isctype
isdigit isfinite isgraph isinf islower isnan isnormal isprint ispunct isspace
isupper isxdigit itimerspec jrand48 key_t labs lcong48 ldiv ldiv_t lerp
libraryPropertyType llabs lldiv lldiv_t llmax llmin llogb localtime loff_t
lrand48 malloc max mblen mbstowcs mbtowc memccpy memchr memcmp memcpy memfrob
memmem memmove mempcpy memrchr memset min mkdtemp mkostemp mkostemps mkstemp
mkstemps mktemp mktime mode_t mrand48 mulhi nanosleep nextdown nexttoward nextup
norm norm3d norm4d normcdf normcdfinv normf nrand48 obstack_printf
obstack_vprintf off_t on_exit open_memstream pclose perror pid_t popen
posix_memalign posix_openpt printf pselect ptsname putc putchar putenv puts putw
qecvt qfcvt qgcvt qsort quick_exit rand random random_data rawmemchr rcbrt
realloc reallocarray realpath remove rename renameat renameat2 rewind rhypot
rindex rnorm rnorm3d rnorm4d roundeven rpmatch saturate scalb scanf
secure_getenv seed48 select setbuf setbuffer setenv setlinebuf setstate setvbuf
sigabbrev_np sigdescr_np signbit signgam significand sincospi sinpi snprintf
sprintf srand srand48 srandom sscanf ssize_t std stderr stdin stdout stpcpy
stpncpy strcasecmp strcasestr strcat strchr strchrnul strcmp strcoll strcpy
strcspn strdup strerror strerrordesc_np strerrorname_np strfromd strfromf
strfroml strfry strftime strlen strncasecmp strncat strncmp strncpy strndup
strnlen strpbrk strptime strrchr strsep strsignal strspn strstr strtod strtof
strtok strtol strtold strtoll strtoq strtoul strtoull strtouq strverscmp strxfrm
system tempnam time time_t timegm timelocal timer_create timer_delete
timer_getoverrun timer_gettime timer_settime timer_t timespec timespec_get
timespec_getres timeval timex timezone tm tmpfile tmpnam toascii tolower toupper
trap tzname tzset u_char u_int u_long u_short uid_t uint ullmax ullmin ulong
umax umin ungetc unlockpt unsetenv ushort va_list valloc vasprintf vdprintf
vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcstombs wctomb
)";
