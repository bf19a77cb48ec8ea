"""What search knows of English, and of how programmers shorten it."""

from collections import defaultdict
from itertools import permutations

from ...indexer.extract.terms import terms


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words("""
    a about also am an and any are as at be been being between both but by can could did do does
    doing done each for from had has have how i if in into is it its me my no nor not of on onto or
    our s should so some such t than that the their them then there these they this those through
    to under up upon us via was we were what when where whether which while who whose why will with
    within without would you your
""")

# A query that opens with one of these describes something to do, and so wants a function.
ACTIONS = _words("""
    accept add adjust allow apply avoid bump call catch change check clarify clean clear coerce
    combine consider convert correct create define delete deprecate disable discard don drop emit
    enable ensure escape expose extend extract fix guard handle ignore implement improve include
    increase initialise initialize inline introduce keep let make mark merge migrate move normalise
    normalize optimize pass preserve prevent print raise reduce refactor reject relax remove rename
    reorder replace report reset resolve restore return revert rewrite separate set simplify skip
    speed split stop strip support switch throw tidy treat tweak undo update use verify warn wrap
""")

# These open a question, not a task.
ASKING = _words("describe explain find list locate show")

# These speak of code in general, not of what some code does.
FILLERS = _words("""
    better bug code correctly crash ensure fix function implementation improve instead issue like
    logic make method more new now only properly refactor support use work
""")

# The words of a group stand for one another.
_GROUPS = """
    addr=address alloc=allocate app=application arg=argument async=asynchronous attr=attribute
    auth=authentication auth=authorization btn=button buf=buffer calc=calculate cb=callback
    cert=certificate char=character cmd=command col=column cfg=conf=config=configuration
    conn=connection ctx=context db=database decl=declaration del=delete dep=dependency
    dest=dst=destination dict=dictionary dir=directory=folder doc=documentation elem=element
    env=environment err=error exc=exception exec=execute expr=expression ext=extension fmt=format
    fn=func=function fs=file_system gen=generate hdr=header i18n=internationalization id=identifier
    idx=index img=image impl=implementation info=information init=initialize int=integer
    len=length lib=library max=maximum mem=memory mgr=manager min=minimum msg=message
    nav=navigation num=number obj=object op=operation opt=option param=parameter pkg=package
    pos=position pref=preference prev=previous proc=process prop=property ptr=pointer
    pwd=passwd=password recv=receive ref=reference regex=regexp repo=repository req=request
    res=resp=response spec=specification src=source stmt=statement str=string sync=synchronize
    tmp=temp=temporary tx=txn=transaction util=utility val=value var=variable vm=view_model
    ws=web_socket
"""


def _aliases() -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for group in (each.split("=") for each in _GROUPS.split()):
        for word, other in permutations(group, 2):
            found[terms(word)[-1]] += terms(other)
    return dict(found)


ALIASES = _aliases()  # from a term to others
